"""The Learn tab: a lesson in eight steps."""
