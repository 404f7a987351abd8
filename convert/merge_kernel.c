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
        (has_counters(first_of(other)) || !known(first_of(kept)->time_us)))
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

static MergeResult choose_and_merge(JoinedList *ours, JoinedList *theirs)
{
    const Launch *a = first_of(ours), *b = first_of(theirs);
    bool both_counted = has_counters(a) && has_counters(b);
    bool sampled = both_counted && a->run->tool == TOOL_LEGACY;
    bool single = !a->summary && !b->summary;
    if (single &&
        (ours->count == theirs->count || sampled || (!has_counters(a) && !has_counters(b))))
        return in_order(ours, theirs);
    /* A sample's mean would take in the zeros of launches that missed the watched unit. */
    if ((sampled && (ours->count > 1 || theirs->count > 1)) || !some_shape_is_shared(ours, theirs))
        return NOT_MERGED;
    bool theirs_lead =
        has_counters(b) != has_counters(a) ? has_counters(b) : a->summary && !b->summary;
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
