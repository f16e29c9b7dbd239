// How this benchmark writes a set and a time.

export const shortName = (algorithm: string): string => algorithm.replace('SLH-DSA-', '');

export const milliseconds = (value: number): string => String(Number(value.toPrecision(3)));
