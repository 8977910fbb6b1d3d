"""Problem banks as files that an LMS or a program imports."""
