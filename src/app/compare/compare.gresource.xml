<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery/compare">
    <file>app-compare-view.ui</file>
  </gresource>
</gresources>
