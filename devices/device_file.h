/*
 * A user's own board, as JSON with the keys of --set:
 *
 *     {"schema": 1, "name": "My GTX 480", "cc": 2.0, "sms": 15, "mem_mts": 3800, "bus_bits": 384}
 */
#ifndef DEVICES_DEVICE_FILE_H
#define DEVICES_DEVICE_FILE_H

#include "base/diag.h"
#include "devices/device.h"

/* False after an error. */
bool device_file_read(const char *path, Device *device, Diagnostics *diagnostics);
/* `source` says where the figures come from, and may be NULL. */
void device_file_write(FILE *stream, const Device *device, const char *source);

#endif
