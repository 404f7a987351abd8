#include "live/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

extern char **environ;

void arguments_add(Arguments *arguments, const char *argument)
{
    arguments->at =
        memory_grow(arguments->at, arguments->count + 1, &arguments->capacity, sizeof(char *));
    arguments->at[arguments->count++] = string_copy(argument);
    arguments->at[arguments->count] = NULL;
}

void arguments_free(Arguments *arguments)
{
    for (size_t i = 0; i < arguments->count; i++)
        free(arguments->at[i]);
    free(arguments->at);
    *arguments = (Arguments){0};
}

static Arguments environment_with(const char *variable)
{
    Arguments environment = {0};
    const size_t name_length = strcspn(variable, "=") + 1;
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, variable, name_length) != 0)
            arguments_add(&environment, *entry);
    }
    arguments_add(&environment, variable);
    return environment;
}

/* Returns 0 or an error number. */
static int start(const Process *process, bool takes_interrupts, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, process->output, STDOUT_FILENO);

    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    if (takes_interrupts)
        sigaddset(&restored, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    Arguments environment =
        process->variable ? environment_with(process->variable) : (Arguments){0};
    const int cause =
        posix_spawn(child, process->arguments->at[0], &actions, &attributes, process->arguments->at,
                    environment.at ? environment.at : environ);
    arguments_free(&environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool process_run(const Process *process, int *status)
{
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    struct sigaction before;
    sigaction(SIGINT, &ignore, &before);
    pid_t child = 0;
    int cause = start(process, before.sa_handler != SIG_IGN, &child);
    while (cause == 0 && waitpid(child, status, 0) < 0)
        cause = errno == EINTR ? 0 : errno;
    sigaction(SIGINT, &before, NULL);
    errno = cause;
    return cause == 0;
}

static bool is_executable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *process_find(const char *name)
{
    if (strchr(name, '/'))
        return is_executable(name) ? string_copy(name) : NULL;
    char *folders = string_copy(getenv("PATH"));
    char *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *folder = string_split(&rest, ':');
        found = string_format("%s/%s", *folder ? folder : ".", name);
        if (!is_executable(found)) {
            free(found);
            found = NULL;
        }
    }
    free(folders);
    return found;
}

char *process_own_path(void)
{
    return realpath("/proc/self/exe", NULL);
}
