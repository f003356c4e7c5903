"""The keyword method of Mase, Tsuji, Kinukawa and Ishihara (1998)."""
