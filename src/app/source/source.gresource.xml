<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery/source">
    <file>app-preferences-page.ui</file>
    <file>app-source-pane.ui</file>
    <file>app-source-viewer.ui</file>
    <file>source.css</file>
  </gresource>
</gresources>
