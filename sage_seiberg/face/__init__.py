"""Everything that a Sage user sees: quivers with labels, paths, results and pictures. Only this imports Sage."""
