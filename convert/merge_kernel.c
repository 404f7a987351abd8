#include "convert/merge_kernel.h"

void joined_list_add(JoinedList *list, Joined *joined)
{
    list->items = memory_grow(list->items, list->count, &list->capacity, sizeof(Joined *));
    list->items[list->count++] = joined;
}

static const Launch *first_of(const JoinedList *list)
{
    return &list->items[0]->launch;
}

static double launches_in(const JoinedList *list)
{
    double launches = 0;
    for (size_t i = 0; i < list->count; i++)
        launches += list->items[i]->launch.launches;
    return launches;
}

static void retire(JoinedList *list)
{
    for (size_t i = 0; i < list->count; i++)
        list->items[i]->launch.launches = 0;
    list->count = 0;
}

static void move_all(JoinedList *to, JoinedList *from, size_t start)
{
    for (size_t i = start; i < from->count; i++)
        joined_list_add(to, from->items[i]);
    from->count = 0;
}

static void collapse(JoinedList *list)
{
    for (size_t i = 1; i < list->count; i++) {
        average_launch(list->items[0], list->items[i]);
        list->items[i]->launch.launches = 0;
    }
    list->count = 1;
}

static MergeResult in_order(JoinedList *ours, JoinedList *theirs)
{
    size_t shared = ours->count < theirs->count ? ours->count : theirs->count;
    for (size_t i = 0; i < shared; i++)
        if (shapes_conflict(&ours->items[i]->launch, &theirs->items[i]->launch))
            return NOT_MERGED;
    bool same_count = launches_in(ours) == launches_in(theirs);
    for (size_t i = 0; i < shared; i++) {
        join_launch(ours->items[i], theirs->items[i]);
        theirs->items[i]->launch.launches = 0;
    }
    move_all(ours, theirs, shared);
    return same_count ? MERGED_IN_ORDER : MERGED_BY_MEANS;
}

/* `other` becomes one mean launch and is joined into each of `kept`. */
static MergeResult by_means(JoinedList *kept, JoinedList *other)
{
    bool same_count = launches_in(kept) == launches_in(other);
    /* Means of counters belong beside means only, and so does a mean time beside unequal launches.
     */
    if (first_of(kept)->run->tool != TOOL_LEGACY &&
        (launch_has_counters(first_of(other)) || !known(first_of(kept)->time_us)))
        collapse(kept);
    collapse(other);
    for (size_t i = 0; i < kept->count; i++)
        join_launch(kept->items[i], other->items[0]);
    retire(other);
    return same_count ? MERGED_IN_ORDER : MERGED_BY_MEANS;
}

static bool some_shape_is_shared(const JoinedList *a, const JoinedList *b)
{
    for (size_t i = 0; i < b->count; i++)
        if (!shapes_conflict(first_of(a), &b->items[i]->launch))
            return true;
    return false;
}

/* Of a role, or of the time for ROLE_NONE. */
static double mean_of(const JoinedList *list, Role role)
{
    double sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        const Launch *launch = &list->items[i]->launch;
        sum +=
            launch->launches * (role == ROLE_NONE ? launch->time_us : launch_value(launch, role));
    }
    return sum / launches_in(list);
}

/* Small figures are mostly noise, so they prove nothing below `floor`. */
static bool far_apart(double a, double b, double floor)
{
    return known(a) && known(b) && greatest(a, b) > 2 * least(a, b) + floor;
}

static bool did_other_work(const JoinedList *a, const JoinedList *b)
{
    if (first_of(a)->kind != KIND_KERNEL)
        return false;
    RoleSet counts = roles_between(ROLE_GLD_INST_8, ROLE_DRAM_BYTES),
            shared = roles_shared(&first_of(a)->present, &counts);
    for (Role role; (role = roles_pop(&shared)) != ROLE_NONE;)
        if (launch_has(first_of(b), role) && first_of(a)->parts[role] == first_of(b)->parts[role] &&
            far_apart(mean_of(a, role), mean_of(b, role), 1e5))
            return true;
    return far_apart(mean_of(a, ROLE_NONE), mean_of(b, ROLE_NONE), 20);
}

static bool holds_unlike_launches(const JoinedList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const Launch *launch = &list->items[i]->launch;
        if ((launch->notes & NOTE_BIT(VARIED)) || shapes_conflict(first_of(list), launch) ||
            far_apart(first_of(list)->time_us, launch->time_us, 0))
            return true;
    }
    return false;
}

static MergeResult choose_and_merge(JoinedList *ours, JoinedList *theirs)
{
    const Launch *a = first_of(ours), *b = first_of(theirs);
    bool both_counted = launch_has_counters(a) && launch_has_counters(b);
    bool sampled = both_counted && a->run->tool == TOOL_LEGACY;
    bool single = !a->summary && !b->summary;
    if (did_other_work(ours, theirs))
        return NOT_MERGED;
    if (single && (ours->count == theirs->count || sampled ||
                   (!launch_has_counters(a) && !launch_has_counters(b))))
        return in_order(ours, theirs);
    /* A sample's mean would take in the zeros of launches that missed the watched unit. */
    if ((sampled && (ours->count > 1 || theirs->count > 1)) || !some_shape_is_shared(ours, theirs))
        return NOT_MERGED;
    /* Some launches of a kernel do not stand for all, unless all are alike. */
    if (launches_in(ours) != launches_in(theirs) &&
        (holds_unlike_launches(ours) || holds_unlike_launches(theirs)))
        return NOT_MERGED;
    bool theirs_lead = launch_has_counters(b) != launch_has_counters(a) ? launch_has_counters(b)
                                                                        : a->summary && !b->summary;
    if (!theirs_lead)
        return by_means(ours, theirs);
    MergeResult result = by_means(theirs, ours);
    move_all(ours, theirs, 0);
    return result;
}

MergeResult merge_kernel(JoinedList *ours, JoinedList *theirs)
{
    MergeResult result = ours->count ? choose_and_merge(ours, theirs) : MERGED_IN_ORDER;
    move_all(ours, theirs, 0);
    return result;
}
