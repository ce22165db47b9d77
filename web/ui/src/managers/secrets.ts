import { call } from '../client/client';

export interface Secret {
  name: string;
  domains: string[];
  totp?: boolean;
  from_command?: boolean;
  username?: string;
}

export const secretPrefix = 'secret:';

export const listSecrets = async () => (await call<{ secrets: Secret[] }>('secret list')).secrets;
