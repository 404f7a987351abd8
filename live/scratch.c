#include "live/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

char *scratch_create(Diagnostics *diagnostics)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *folder = string_format("%s/cprofconv-XXXXXX", parent);
    if (mkdtemp(folder))
        return folder;
    diag_error(diagnostics, parent, 0,
               "cannot make a scratch folder: %s; set TMPDIR to another place", strerror(errno));
    free(folder);
    return NULL;
}

void scratch_remove(char *folder)
{
    DIR *listing = folder ? opendir(folder) : NULL;
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));)
            unlinkat(dirfd(listing), entry->d_name, 0); /* refuses "." and ".." */
        closedir(listing);
        rmdir(folder);
    }
    free(folder);
}
