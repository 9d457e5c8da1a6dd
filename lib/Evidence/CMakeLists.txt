kerf_library(kerfEvidence LINKS kerfMeasure kerfPtx)
