void wrap(int *values, int count, int period);
