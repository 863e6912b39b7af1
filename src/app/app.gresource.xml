<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracery/Tracery">
    <file>app-window.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
