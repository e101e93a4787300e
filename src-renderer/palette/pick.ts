export { type ChoiceGroup, pick } from './picker.tsx';
