package dev.idgen.wrappers;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.seata.core.context.RootContext;
import org.apache.seata.core.exception.TransactionException;
import org.apache.seata.core.model.BranchStatus;
import org.apache.seata.core.model.BranchType;
import org.apache.seata.core.model.Resource;
import org.apache.seata.rm.DefaultResourceManager;
import org.apache.seata.rm.datasource.DataSourceManager;

/** Stands in for Seata's coordinator, and for nothing else: the proxy, the parser and the undo log are the real ones. */
final class GlobalTransactions extends DataSourceManager {
    private record Branch(long id, String resource) {}

    private final List<Branch> branches = new ArrayList<>();
    private final List<String> lockedRows = new ArrayList<>();

    GlobalTransactions() {
        // The first call loads the real managers, which would replace this one.
        DefaultResourceManager.get();
        DefaultResourceManager.mockResourceManager(BranchType.AT, this);
    }

    /** Runs {@code work} in a global transaction, whose branches commit locally, and then has Seata undo them. */
    void runAndRollBack(Runnable work) {
        String xid = UUID.randomUUID().toString();
        RootContext.bind(xid);
        try {
            work.run();
        } finally {
            RootContext.unbind();
        }
        Collections.reverse(branches);
        branches.forEach(branch -> rollBack(xid, branch));
        branches.clear();
    }

    private void rollBack(String xid, Branch branch) {
        try {
            BranchStatus status = branchRollback(BranchType.AT, xid, branch.id, branch.resource, null);
            if (status != BranchStatus.PhaseTwo_Rollbacked) {
                throw new AssertionError("The rollback ended as " + status);
            }
        } catch (TransactionException e) {
            throw new AssertionError(e);
        }
    }

    /** All rows whose global locks were taken or asked about, as table:id. */
    List<String> lockedRows() {
        return lockedRows;
    }

    @Override
    public void registerResource(Resource resource) {
        getManagedResources().put(resource.getResourceId(), resource);
    }

    @Override
    public Long branchRegister(BranchType type, String resource, String client, String xid, String data, String rows) {
        lockedRows.add(rows);
        branches.add(new Branch(branches.size() + 1, resource));
        return (long) branches.size();
    }

    @Override
    public void branchReport(BranchType type, String xid, long branch, BranchStatus status, String data) {}

    @Override
    public boolean lockQuery(BranchType type, String resource, String xid, String rows) {
        lockedRows.add(rows);
        return true;
    }
}
