<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery/flame">
    <file>app-flame-view.ui</file>
    <file>app-function-tables.ui</file>
    <file>app-label-chooser.ui</file>
  </gresource>
</gresources>
