"""Each arm turns a query into SQL that proposes candidates."""
