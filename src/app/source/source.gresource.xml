<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery/source">
    <file>app-source-pane.ui</file>
  </gresource>
</gresources>
