/* What all chips of one compute capability share. */
#ifndef DEVICES_ARCHITECTURE_H
#define DEVICES_ARCHITECTURE_H

typedef struct {
    int cc; /* times ten */
    const char *name;
    double cores_per_sm;
    double issue_per_clock; /* warp instructions that an SM can issue in one shader clock */
    double warps_per_sm;
    int l2_slices, texture_units; /* how many numbered siblings make up a sliced counter */
} Architecture;

/* Never NULL: for a capability that is not listed, the figures are UNKNOWN. */
const Architecture *architecture_of(int cc);

#endif
