# The template is written by ./update.
catalogues = i18n.gettext('tracery', preset: 'glib')
