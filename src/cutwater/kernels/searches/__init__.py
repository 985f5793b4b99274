"""Searches and passes that read a flow, or prepare for one."""
