"""The step checker. docs/architecture.md follows a formula through its packages."""
