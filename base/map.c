#include "base/map.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Eight bytes a step, because every row's kernel name comes through here. */
uint64_t map_hash(const void *bytes, size_t length)
{
    const char *key = bytes;
    uint64_t hash = length, word = 0;
    for (; length >= sizeof word; key += sizeof word, length -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length; length--)
        word = word << 8 | (unsigned char)*key++;
    return mix(mix(hash, word), 0);
}

/* A slot holds an entry's index plus one; zero is free. */
static uint32_t *slot_for(const Map *map, const void *key, size_t length, uint64_t hash)
{
    size_t mask = map->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        if (!map->slots[at])
            return &map->slots[at];
        const MapEntry *entry = &map->entries[map->slots[at] - 1];
        if (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0)
            return &map->slots[at];
    }
}

static void add_slots(Map *map)
{
    free(map->slots);
    map->slot_count = map->slot_count ? map->slot_count * 2 : 16;
    map->slots = memory_zeroed(map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < map->count; i++) {
        const MapEntry *entry = &map->entries[i];
        *slot_for(map, entry->key, entry->length, entry->hash) = (uint32_t)(i + 1);
    }
}

void *map_get(const Map *map, const char *key)
{
    if (!map->count)
        return NULL;
    size_t length = strlen(key);
    uint32_t slot = *slot_for(map, key, length, map_hash(key, length));
    return slot ? map->entries[slot - 1].value : NULL;
}

MapEntry *map_entry(Map *map, const void *key, size_t length)
{
    if (map->count * 2 >= map->slot_count)
        add_slots(map);
    uint64_t hash = map_hash(key, length);
    uint32_t *slot = slot_for(map, key, length, hash);
    if (!*slot) {
        map->entries = memory_grow(map->entries, map->count, &map->capacity, sizeof(MapEntry));
        char *copy = memcpy(memory_zeroed(length + 1, 1), key, length);
        map->entries[map->count++] = (MapEntry){.key = copy, .length = length, .hash = hash};
        *slot = (uint32_t)map->count;
    }
    return &map->entries[*slot - 1];
}

const char *map_intern(Map *map, const char *string)
{
    return string ? map_entry(map, string, strlen(string))->key : NULL;
}

const char *map_intern_owned(Map *map, char *string)
{
    const char *kept = map_intern(map, string);
    free(string);
    return kept;
}

void map_free(Map *map, void (*free_value)(void *))
{
    for (size_t i = 0; i < map->count; i++) {
        free(map->entries[i].key);
        if (free_value)
            free_value(map->entries[i].value);
    }
    free(map->entries);
    free(map->slots);
    *map = (Map){0};
}
