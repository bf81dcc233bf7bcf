// The token from the printed address, without which the server answers no question.
//
// It is kept in localStorage, which only this host and port can read, so that reloads and new tabs
// have it. It is taken out of the address, so that a copied address gives nothing away. The server
// refuses an address with a wrong token, so an old link cannot replace a good one.

const address = new URL(location.href);
const given = address.searchParams.get("token");
if (given !== null) {
  localStorage.setItem("token", given);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}

/**
 * The token is read each time, so that after a restart, opening the new address also revives the
 * tabs that were open.
 */
export const authorization = () => `Bearer ${localStorage.getItem("token") ?? ""}`;

/** The server does not accept this browser's token. */
export class WrongToken extends Error {}
