export interface Figure {
  label: string;
  value: number;
  unit: string;
}
