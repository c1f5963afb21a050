"""What every op and command shares. Nothing here knows an op by name."""
