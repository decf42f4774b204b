/* Locations, and the scopes and inlined calls that they are in. */
#include "debuginfo/model.h"

Source *scope_source(const Scope *scope)
{
    for (uint32_t i = 0; i < scope->node->count; i++) {
        const DebugNode *source = node_operand(scope->node, i);
        if (source && source->op == DEBUG_SOURCE)
            return source->source;
    }
    return NULL;
}

static Site *find_site(const DebugInfo *info, const Scope *scope, const InlinedCall *call, uint32_t *hash)
{
    *hash = hash_mix(hash_mix(0, scope->node->index), call ? call->index + 1 : 0);
    Probe probe = table_probe(*hash);
    for (uint32_t place; (place = table_next(&info->sites_by_key, &probe));) {
        Site *site = info->sites.items[place - 1];
        if (site->scope == scope && site->call == call)
            return site;
    }
    return NULL;
}

Site *site_for(DebugInfo *info, Scope *scope, InlinedCall *call)
{
    Site *innermost = NULL;
    for (Site **link = &innermost; scope; scope = scope->parent) {
        uint32_t hash;
        *link = find_site(info, scope, call, &hash);
        if (*link)
            break;
        Site *site = *link = NEW(info->arena, Site);
        site->scope = scope;
        site->call = call;
        vec_push(info->arena, info->sites, site);
        table_add(info->arena, &info->sites_by_key, hash, info->sites.count);
        link = &site->parent;
    }
    return innermost;
}

InlinedCall *call_new(DebugInfo *info, uint32_t line, Site *caller)
{
    InlinedCall *call = NEW(info->arena, InlinedCall);
    *call = (InlinedCall){.index = info->call_count++, .line = line, .caller = caller};
    return call;
}

static LocationId append_location(DebugInfo *info, Location location)
{
    if (info->location_count % LOCATIONS_PER_PAGE == 0)
        vec_push(info->arena, info->location_pages, arena_alloc_raw(info->arena, LOCATIONS_PER_PAGE * sizeof location));
    *location_of(info, info->location_count) = location;
    return info->location_count++;
}

void locations_begin(DebugInfo *info)
{
    append_location(info, (Location){0});
}

LocationId location_add(DebugInfo *info, Location location)
{
    if (!location.source && !location.site && !location.origin)
        return 0;
    location.copy_stamp = 0;
    return append_location(info, location);
}

LocationId debug_origin(const DebugInfo *info, LocationId location)
{
    LocationId origin = location_of(info, location)->origin;
    return origin ? origin : location;
}

LocationId debug_without_line(DebugInfo *info, LocationId location)
{
    const Location *old = location_of(info, location);
    if (!old->source && !old->is_hoisted)
        return location;
    return location_add(info, (Location){.site = old->site, .origin = debug_origin(info, location)});
}

LocationId debug_hoist_location(DebugInfo *info, LocationId location, LocationId position)
{
    const Location *from = location_of(info, location);
    const Location *to = location_of(info, position);
    if (to->source && to->site == from->site && to->source == from->source && to->line == from->line)
        return position;
    LocationId origin = from->source ? location : from->origin;
    return location_add(info, (Location){.site = to->site, .origin = origin, .is_hoisted = true});
}

void debug_locate(const DebugInfo *info, LocationId location, Diagnostic *diagnostic)
{
    const Location *where = location_of(info, location);
    if (!where->source)
        return;
    diagnostic->file = where->source->file->text;
    diagnostic->line = where->line;
    diagnostic->column = where->column;
}
