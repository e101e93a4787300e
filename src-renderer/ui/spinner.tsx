import { LoaderCircle } from 'lucide-react';
import styles from './states.module.css';

export function Spinner() {
  return <LoaderCircle className={styles.spinner} />;
}
