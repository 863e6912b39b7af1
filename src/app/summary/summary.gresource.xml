<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery/summary">
    <file>app-op-totals.ui</file>
    <file>app-summary-view.ui</file>
  </gresource>
</gresources>
