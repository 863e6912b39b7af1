i18n.gettext('tracery', preset: 'glib')
