"""Pictures of quivers, paths and classes, as Sage graphics and as TikZ."""
