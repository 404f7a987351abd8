/* The quantities that the models read, and sets of them. */
#ifndef RECORD_ROLE_H
#define RECORD_ROLE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define ROLE(id) ROLE_##id,
#include "record/roles.def"
#undef ROLE
    ROLE_COUNT,
    ROLE_NONE = ROLE_COUNT /* a counter that is shown but enters no formula */
} Role;

typedef struct {
    uint64_t word[2];
} RoleSet;

_Static_assert(ROLE_COUNT <= 128, "RoleSet needs another word");

static inline bool roles_have(const RoleSet *set, Role role)
{
    return set->word[role / 64] >> role % 64 & 1;
}

static inline void roles_add(RoleSet *set, Role role)
{
    set->word[role / 64] |= (uint64_t)1 << role % 64;
}

static inline void roles_remove(RoleSet *set, Role role)
{
    set->word[role / 64] &= ~((uint64_t)1 << role % 64);
}

static inline RoleSet roles_shared(const RoleSet *a, const RoleSet *b)
{
    return (RoleSet){{a->word[0] & b->word[0], a->word[1] & b->word[1]}};
}

/* The roles from `first` to `last`. With constants it costs nothing. */
static inline RoleSet roles_between(Role first, Role last)
{
    RoleSet set = {{0}};
    for (unsigned i = 0; i < 2; i++) {
        uint64_t from = first < 64 * i          ? ~(uint64_t)0
                        : first >= 64 * (i + 1) ? 0
                                                : ~(uint64_t)0 << first % 64;
        uint64_t to = last >= 64 * (i + 1) ? ~(uint64_t)0
                      : last < 64 * i      ? 0
                                           : ~(uint64_t)0 >> (63 - last % 64);
        set.word[i] = from & to;
    }
    return set;
}

static inline bool roles_empty(const RoleSet *set)
{
    return !(set->word[0] | set->word[1]);
}

/* Takes the lowest role out of `set`; ROLE_NONE once it is empty. */
static inline Role roles_pop(RoleSet *set)
{
    uint64_t low = set->word[0], high = set->word[1];
    if (low) {
        set->word[0] = low & (low - 1);
        return (Role)__builtin_ctzll(low);
    }
    if (!high)
        return ROLE_NONE;
    set->word[1] = high & (high - 1);
    return (Role)(64 + __builtin_ctzll(high));
}

#endif
