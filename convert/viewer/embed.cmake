# Embeds the viewer's JavaScript and CSS in the library.
