#pragma once

#include "ui/live/live.hpp"
#include "ui/panels/banner.hpp"
#include "ui/panels/contact_sheet.hpp"
#include "ui/panels/display_panel.hpp"
#include "ui/panels/histogram_panel.hpp"
#include "ui/panels/stage_form.hpp"
#include "ui/panels/stage_list.hpp"
#include "ui/panels/stage_palette.hpp"
#include "ui/viewer/pointer.hpp"
#include "ui/window/exporter.hpp"
#include "ui/window/guide.hpp"
#include "ui/window/opener.hpp"

namespace limen::ui {

/// The pieces of a window that its actions work on. The window owns them.
struct Parts {
  Parts(Session& windowSession, const Probe& probe, QWidget* window)
      : session(windowSession),
        alerts(*new Banner("alert")),
        offers(*new Banner("offer")),
        stages(*new StageList(session, probe)),
        palette(*new StagePalette(session)),
        viewer(*new Viewer(session)),
        pointer(*new Pointer(viewer, session)),
        display(*new DisplayPanel(session)),
        form(*new StageForm(session)),
        histogram(*new HistogramPanel(session)),
        watch(*new WatchPanel(session)),
        inspector(*new Inspector(session, form, histogram, watch)),
        caption(*new CaptionBar),
        guide(*new Guide(session, viewer, inspector, caption)),
        live(*new Live(session, window)),
        results(*new ContactSheet(session, offers)),
        opener(*new Opener(session, offers, window)),
        exporter(*new Exporter(session, viewer, histogram.view(), window)) {}

  Session& session;
  Banner& alerts;
  Banner& offers;
  StageList& stages;
  StagePalette& palette;
  Viewer& viewer;
  Pointer& pointer;
  DisplayPanel& display;
  StageForm& form;
  HistogramPanel& histogram;
  WatchPanel& watch;
  Inspector& inspector;
  CaptionBar& caption;
  Guide& guide;
  Live& live;
  ContactSheet& results;
  Opener& opener;
  Exporter& exporter;
};

}  // namespace limen::ui
