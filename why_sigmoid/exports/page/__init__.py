"""The pack's web page: the player, the transcript and the interactive chart."""
