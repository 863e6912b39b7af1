<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery">
    <file>app-notice.ui</file>
    <file>app-opener.ui</file>
    <file>app-search-bar.ui</file>
    <file>app-welcome.ui</file>
    <file>app-window.ui</file>
    <file>details/app-details.ui</file>
    <file>details/app-event-details.ui</file>
    <file>details/app-range-details.ui</file>
    <file>style.css</file>
    <file>timeline/app-timeline-view.ui</file>
    <file>timeline/app-timeline.ui</file>
  </gresource>
  <gresource prefix="/io/github/tracery/Tracery/icons/scalable/actions">
    <file alias="tracery-compare-symbolic.svg">icons/tracery-compare-symbolic.svg</file>
    <file alias="tracery-flame-symbolic.svg">icons/tracery-flame-symbolic.svg</file>
    <file alias="tracery-source-symbolic.svg">icons/tracery-source-symbolic.svg</file>
    <file alias="tracery-summary-symbolic.svg">icons/tracery-summary-symbolic.svg</file>
    <file alias="tracery-timeline-symbolic.svg">icons/tracery-timeline-symbolic.svg</file>
  </gresource>
  <gresource prefix="/io/github/tracery/Tracery/icons/scalable/apps">
    <file alias="io.github.tracery.Tracery.svg">../../data/icons/hicolor/scalable/apps/io.github.tracery.Tracery.svg</file>
  </gresource>
</gresources>
