-- Grain: one row. Expected calibration error: the gaps between each bin's mean probability and its share of true
-- proposals, averaged by its size.
select sum(proposals * abs(probability - share_true)) / sum(proposals) as calibration_error
from calibration_bins
