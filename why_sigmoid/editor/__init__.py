"""The browser editor that `why-sigmoid edit` serves. Its page is in assets/editor/."""
