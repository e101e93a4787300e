export const sampleFirstQuery = `-- An invented shop. How did each month go, and how much of it came through the app?
SELECT
  strftime('%Y-%m', o.ordered_at) AS month,
  round(sum(i.quantity * i.unit_price), 2) AS revenue,
  round(sum(i.quantity * (i.unit_price - p.cost)), 2) AS profit,
  count(DISTINCT o.id) AS orders,
  count(DISTINCT o.id) FILTER (WHERE o.channel = 'app') AS app_orders
FROM orders AS o
JOIN order_items AS i ON i.order_id = o.id
JOIN products AS p ON p.id = i.product_id
WHERE o.status NOT IN ('cancelled', 'returned')
GROUP BY month
ORDER BY month;
`;
