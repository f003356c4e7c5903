"""An invented sample to try the pipeline on."""
