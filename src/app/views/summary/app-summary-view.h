/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

#define APP_TYPE_SUMMARY_VIEW (app_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (AppSummaryView, app_summary_view, APP, SUMMARY_VIEW, AdwBin)
