/* Three bodies in a plane, with the library's square root. */
double sqrt();

double x[3] = { 0.0, 1.0, -2.0 }, y[3];
double u[3], v[3] = { 0.0, 1.0, -0.7 };
double mass[3] = { 1.0, 0.001, 0.002 };

main(argc, argv)
char **argv;
{
	register i, j;
	long steps;
	double dx, dy, squared, pull;

	for (steps = atoi(argv[1]) * 1000L; steps > 0; steps--)
		for (i = 0; i < 3; i++) {
			for (j = 0; j < 3; j++) {
				if (i == j)
					continue;
				dx = x[j] - x[i];
				dy = y[j] - y[i];
				squared = dx * dx + dy * dy;
				pull = 0.001 * mass[j] / (squared * sqrt(squared));
				u[i] += pull * dx;
				v[i] += pull * dy;
			}
			x[i] += 0.001 * u[i];
			y[i] += 0.001 * v[i];
		}
	printf("%d\n", (int)(10 * sqrt(x[1] * x[1] + y[1] * y[1]) + 0.5));
	exit(0);
}
