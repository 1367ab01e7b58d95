/* Turns addresses into a profile's sites, asking the modules once for each. */
#pragma once

#include "image/modules.h"
#include "profile/profile.h"

typedef struct Resolver Resolver;

/* Both must outlive it; `modules` may be empty. Notes the target's address size and byte order in
 * the facts. */
Resolver *resolver_new(Profile *profile, Modules *modules);
void resolver_free(Resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)

/* One hash lookup for an address seen before. Clears the Thumb bit if the image is Arm. An address
 * in no function gets a function named by its hexadecimal value. */
SiteId resolver_site(Resolver *resolver, uint64_t address, AddressKind kind);

/* `count` samples of `weight` in all, somewhere from `low` to just below `high`. Adds the bucket
 * and its flat samples. */
void resolver_add_bucket(Resolver *resolver, uint64_t low, uint64_t high, uint64_t count,
                         uint64_t weight);

/* One warning about all the addresses that had no function, if any. */
void resolver_warn(const Resolver *resolver);
