export function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    // Another user's process is there, but may not be signalled.
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
