export const statusPort = 'status';
