"""Each `NNNN_topic.sql` belongs to format NNNN. A released one is never edited."""
