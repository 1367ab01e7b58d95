/* The latest samples of a growing profile, in fixed memory. */
#pragma once

#include "profile/profile.h"

#define RECENT_SECONDS 5

typedef struct Recent Recent;

Recent *recent_new(void);
void recent_free(Recent *recent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recent, recent_free)

void recent_add(Recent *recent, const Moment *moment);

/* A profile of those samples alone, whose contexts are in `whole`. It knows
 * functions but no lines. */
Profile *recent_profile(const Recent *recent, const Profile *whole);
