now: 2026-06-01
documents:
  - time: 2026-03-02
    name: marlowick/payments.py
    text: |
      def compute_retry_delay(attempt):
          """Seconds to sleep before asking the card gateway again."""
          return min(90, 1.5 * 2 ** attempt)

      def compute_retry_budget(order):
          """Subscriptions get more chances than one-off purchases."""
          return 6 if order.recurring else 2

      def cents_to_points(cents):
          """Loyalty earned on a purchase, rounded down."""
          return cents // 50

      def points_to_cents(points):
          """What a loyalty balance is worth at the till."""
          return points * 2

      def refund_order(order):
          """Send the whole amount back, postage included."""
          return gateway.credit(order.charge_id, order.total)

      def refund_order_line(order, line):
          """Credit a single item and keep the postage."""
          return gateway.credit(order.charge_id, line.price * line.qty)

      def verify_webhook(body, signature):
          expected = hmac.new(SECRET, body, "sha256").hexdigest()
          return hmac.compare_digest(expected, signature)

      def looks_risky(order):
          """Hold for manual review: large first purchase sent abroad."""
          return order.first and order.total > 40000 and order.ship_country != order.card_country

      class CardDeclinedError(Exception):
          """The issuer said no; never try the same card again."""

      class CardExpiredError(Exception):
          """Triggers the email asking for new payment details."""
  - time: 2026-03-10
    name: marlowick/stock.py
    text: |
      def reserve_stock(sku, qty):
          """Set units aside for twelve minutes during checkout."""
          return holds.add(sku, qty, ttl=720)

      def release_stock(hold_id):
          """Put held units back on sale."""
          holds.remove(hold_id)

      def sync_store_to_depot(store):
          """Upload the day's counter sales after closing."""
          depot.post(store.sales_today())

      def sync_depot_to_store(store):
          """Download tomorrow's delivery manifest."""
          store.expect(depot.manifest(store.id))

      def get_user_group(user_id):
          """Pricing tier of one account: retail, trade or staff."""
          return db.users[user_id].tier

      def get_group_users(tier):
          """Every account that belongs to a tier."""
          return [u for u in db.users.values() if u.tier == tier]

      def needs_reorder(item):
          """True when fewer than nine days of cover remain."""
          return item.on_hand < 9 * item.daily_sales

      def purge_guests(today):
          """Erase anonymous shoppers' personal data after 400 days."""
          db.guests.delete(before=today - timedelta(days=400))
  - time: 2026-03-24
    name: web/src/cart.ts
    text: |
      export function addCartItem(cart: Cart, sku: string): Cart {
        // refuses once there are sixty distinct lines
        return cart.lines.length >= 60 ? cart : { ...cart, lines: [...cart.lines, { sku, qty: 1 }] };
      }

      export function addCartItemNote(line: Line, text: string): Line {
        // gift message printed on the packing slip
        return { ...line, note: text.slice(0, 140) };
      }

      export function mergeGuestCart(guest: Cart, saved: Cart): Cart {
        // on sign-in, the larger quantity of each product wins
        return unionBy(guest, saved, Math.max);
      }

      export function estimateShippingCost(subtotal: number, grams: number): number {
        if (subtotal >= 6500) return 0; // free above the threshold
        return grams > 2000 ? 890 : 450;
      }

      export function estimateShippingDate(now: Date): Date {
        // the courier collects at 14:30 on weekdays
        return beforeCutoff(now) ? now : nextWorkday(now);
      }

      export function formatPriceRange(low: number, high: number): string {
        // shown on tiles of products with several sizes
        return `${money(low)} to ${money(high)}`;
      }

      export function useDebouncedSearch(term: string) {
        // wait for a 180 ms lull in typing
        return useQuery(useDebounce(term, 180));
      }

      export function isCouponStackable(coupon: Coupon): boolean {
        // only birthday vouchers combine with other offers
        return coupon.kind === "birthday";
      }

      export interface OrderStatus {
        stage: "placed" | "picked" | "dispatched" | "delivered" | "returned";
      }

      export const statusOrder = ["returned", "placed", "picked"]; // sort rank in the admin table
  - time: 2026-04-06
    name: deploy/services.yaml
    text: |
      checkout-api:
        description: takes payment and creates orders
        replicas: 6
        port: 8410

      checkout-worker:
        description: renders PDF receipts in the background
        replicas: 2
        memory: 3Gi

      image-cache:
        description: serves resized product photos
        disk: 120Gi

      cache-image:
        description: CI step that prebuilds the dependency layer
        timeout: 15m

      sitemap-cron:
        description: lists catalogue pages for crawlers
        schedule: "40 2 * * *"

      feature-flags:
        enabled: [wishlist_sharing, pay_later, store_pickup]
        disabled: [live_chat]

      paging:
        when: error rate above 2% for five minutes
        notify: storefront-oncall
  - time: 2026-04-21
    notes:
      - "db-eu-prod-1 is the Postgres primary and takes all writes."
      - "db-eu-prod-2 is the read replica that finance runs reports on."
      - "db-us-prod-1 holds only the American tax tables."
      - "web-edge-03 terminates TLS for the storefront; Perpetua renews its certificate."
      - "edge-web-03 is the old marketing box, due to be switched off in July."
      - "10.24.6.18 is the label printer by the loading bay."
      - "10.24.18.6 is the bastion, hardware key required."
      - "10.24.6.81 belongs to the barcode scanner hub."
      - "Supplier invoices go to billing-ops@marlowick.example, which Anselm reads on Mondays."
      - "ops-billing@marlowick.example only receives cloud spend warnings."
  - time: 2026-05-14
    notes:
      - "SHOP-1472: VAT was rounded twice on Danish orders. Fixed by Yevgenia."
      - "SHOP-1742: the basket icon vanishes in Safari, still unassigned."
      - "OPS-1472: move the nightly dumps to cold storage, waiting on budget."
      - "SHOP-1427 was closed as a duplicate of the slow wishlist report."
      - "Release 4.12.3 introduced gift wrapping at checkout."
      - "Release 4.3.12 was the last to support the old card terminals."
      - "Rolled back 4.12.4 within the hour because it logged everybody out."
      - "exportOrderBatch writes the CSV that the accountants pick up."
      - "batchOrderExport is dead code from the marketplace trial, safe to delete."
      - "Keep POOL_MAX_IDLE at 8 or the bouncer runs out of connections."
questions:
  - {ask: "db-eu-prod-2", kind: identifier, answers: ["read replica that finance runs"]}
  - {ask: "Can I reboot edge-web-03, what's on it?", kind: identifier, answers: ["the old marketing box"]}
  - {ask: "10.24.18.6", kind: identifier, answers: ["the bastion, hardware key required"]}
  - {ask: "which device has 10.24.6.18", kind: identifier, answers: ["label printer by the loading bay"]}
  - {ask: "What mail lands in ops-billing@marlowick.example?", kind: identifier, answers: ["receives cloud spend warnings"]}
  - {ask: "SHOP-1472", kind: identifier, answers: ["VAT was rounded twice"]}
  - {ask: "what is OPS-1472 blocked on", kind: identifier, answers: ["nightly dumps to cold storage"]}
  - {ask: "What shipped in 4.12.3?", kind: identifier, answers: ["introduced gift wrapping at checkout"]}
  - {ask: "Do I still need batchOrderExport?", kind: identifier, answers: ["dead code from the marketplace trial"]}
  - {ask: "points_to_cents", kind: identifier, answers: ["loyalty balance is worth"]}
  - {ask: "What does sync_depot_to_store do?", kind: identifier, answers: ["Download tomorrow's delivery manifest"]}
  - {ask: "retry delay", kind: identifier, answers: ["asking the card gateway again"], related: ["Subscriptions get more chances"]}
  - {ask: "estimate shipping date", kind: identifier, answers: ["courier collects at 14:30"]}
  - {ask: "where's the format price range helper", kind: identifier, answers: ["products with several sizes"]}
  - {ask: "addCartItem", kind: identifier, answers: ["sixty distinct lines"]}
  - {ask: "cache-image timeout", kind: identifier, answers: ["prebuilds the dependency layer"]}
  - {ask: "How long is stock reserved during checkout?", kind: fact, answers: ["aside for twelve minutes"], related: ["Put held units back on sale"]}
  - {ask: "How many replicas does the service that takes payment run?", kind: fact, answers: ["takes payment and creates orders"]}
  - {ask: "how do I check a webhook's signature", kind: fact, answers: ["expected = hmac.new(SECRET, body,"]}
  - {ask: "Which host is the Postgres primary?", kind: fact, answers: ["primary and takes all writes"]}
  - {ask: "safari bug ticket", kind: fact, answers: ["basket icon vanishes in Safari"]}
  - {ask: "fraud detection", kind: paraphrase, answers: ["Hold for manual review"]}
  - {ask: "Can I use two discount codes together?", kind: paraphrase, answers: ["only birthday vouchers combine"]}
  - {ask: "How much must someone spend to avoid paying for postage?", kind: paraphrase, answers: ["free above the threshold"]}
  - {ask: "GDPR retention period", kind: paraphrase, answers: ["personal data after 400 days"]}
  - {ask: "which deploy did we revert after people lost their sessions", kind: paraphrase, answers: ["it logged everybody out"]}
  - {ask: "What ways do I have to refund a customer?", kind: list, answers: ["Send the whole amount back", "Credit a single item"]}
  - {ask: "List our production database hosts", kind: list, answers: ["primary and takes all writes", "read replica that finance runs", "only the American tax tables"]}
  - {ask: "Which exceptions can a card payment raise?", kind: list, answers: ["The issuer said no", "asking for new payment details"]}
  - {ask: "which features are switched on", kind: list, answers: ["wishlist_sharing, pay_later, store_pickup"]}
off_topic:
  - "How do I make chicken stock?"
  - "What should I write in a sympathy card?"
  - "when does the swimming pool open"
  - "Who is going to host the next Olympics?"
  - "best month for a safari in Botswana"
  - "In what order should I read the Greek tragedies?"
  - "trainVoiceModel"
  - "LAB-9058"
  - "How do I prune an apple tree?"
  - "quaternion slerp"
  - "What does decode_midi_frame return?"
  - "my knee hurts going downstairs"
