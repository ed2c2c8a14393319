"""Files in and out: whole campaigns, sheets and reports."""
