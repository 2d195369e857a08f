"""Files of cases: many artifacts, each with its golden and perhaps a label."""
