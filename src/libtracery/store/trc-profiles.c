/* SPDX-License-Identifier: MIT */

#include "trc-profiles.h"

static void
drop_profiles (TrcProfiles *profiles, gsize n_kept)
{
  while (profiles->list.len > n_kept)
    {
      TrcProfile *profile = &profiles->list.data[--profiles->list.len];

      trc_vec_clear (&profile->samples);
      trc_vec_clear (&profile->times_ns);
    }
  trc_index_clear (&profiles->types);
  TRC_VEC_FOREACH (profile, &profiles->list)
    profiles->out_of_memory |=
        trc_index_insert (&profiles->types, trc_pair (profile->type, profile->unit)) == TRC_NONE;
}

void
trc_profiles_clear (TrcProfiles *profiles)
{
  drop_profiles (profiles, 0);
  trc_vec_clear (&profiles->list);
  trc_index_clear (&profiles->labels);
  trc_index_clear (&profiles->sets);
}

guint32
trc_profiles_add (TrcProfiles *profiles, guint32 type, guint32 unit)
{
  guint32 number = trc_vec_reserve (&profiles->list, profiles->list.len + 1)
                       ? trc_index_add (&profiles->types, trc_pair (type, unit))
                       : TRC_NONE;

  if (number == profiles->list.len)
    profiles->list.data[profiles->list.len++] = (TrcProfile){ type, unit };
  profiles->out_of_memory |= number == TRC_NONE;
  return number;
}

guint32
trc_profiles_add_label (TrcProfiles *profiles, guint32 set, guint32 key, guint32 value)
{
  guint32 label, number;

  if (key == 0 || value == 0)
    return set;

  label = trc_index_add (&profiles->labels, trc_pair (key, value));
  number = label != TRC_NONE ? trc_index_add (&profiles->sets, trc_pair (set, label)) : TRC_NONE;
  profiles->out_of_memory |= number == TRC_NONE;
  return number + 1;
}

static gint64
measure (const TrcProfile *profile)
{
  gint64 magnitude = profile->magnitude;

  for (gsize i = profile->n_kept; i < profile->samples.len; i++)
    magnitude = trc_add (magnitude, ABS (MAX (profile->samples.data[i].value, -G_MAXINT64)));
  return magnitude;
}

gboolean
trc_profiles_fit (const TrcProfiles *profiles)
{
  TRC_VEC_FOREACH (profile, &profiles->list)
    if (measure (profile) == G_MAXINT64)
      return FALSE;
  return TRUE;
}

void
trc_profiles_commit (TrcProfiles *profiles)
{
  TRC_VEC_FOREACH (profile, &profiles->list)
    {
      for (gsize i = profile->n_kept; i < profile->samples.len; i++)
        {
          gint64 time_ns = trc_profile_time_ns (profile, i);

          profile->total = trc_add (profile->total, profile->samples.data[i].value);
          profiles->last_ns = MAX (profiles->last_ns, time_ns);
          if (time_ns > 0 && (profiles->first_ns == 0 || time_ns < profiles->first_ns))
            profiles->first_ns = time_ns;
        }
      profile->magnitude = measure (profile);
      profile->n_kept = profile->samples.len;
      profile->n_recorded_kept = profile->n_recorded;
    }
  profiles->n_kept = (guint32) profiles->list.len;
}

void
trc_profiles_revert (TrcProfiles *profiles)
{
  drop_profiles (profiles, profiles->n_kept);
  TRC_VEC_FOREACH (profile, &profiles->list)
    {
      profile->samples.len = profile->n_kept;
      profile->times_ns.len = MIN (profile->times_ns.len, profile->n_kept);
      profile->n_recorded = profile->n_recorded_kept;
    }
  if (profiles->n_kept == 0)
    {
      profiles->preferred = 0;
      profiles->layout = NULL;
    }
}
